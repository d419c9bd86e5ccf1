"""Studies for the server's tests."""

from tests.studies import HARVEST, PAYMENT, RAIN, study_text

UNPAID = study_text(RAIN, HARVEST)
PAID = study_text(PAYMENT, RAIN, HARVEST)
KNOWN = study_text(PAYMENT, RAIN + 'outcome = "yes"', HARVEST + "outcome = 12.25")
ARMS = '[[arm]]\nid = "a"\n[[arm]]\nid = "b"\n'
CONSENT = '[[question]]\nid = "consent"\ntype = "consent"\ntext = "We keep your answers."\n'
QUIZ = """
[[question]]
id = "control"
type = "quiz"
attempts = 2
on_failure = "{}"
[[question.item]]
text = "What does finishing pay?"
options = ["Nothing", "The fee", "The prize"]
answer = "The fee"
feedback = "Finishing always pays."
"""


def recruited(rules, *parts):
    """A study with these lines under [recruitment]."""
    return study_text(f"[recruitment]\n{rules}", *(parts or (RAIN, HARVEST)))


EVERY_PAGE = """
title = { en = "Harvest expectations", ar = "توقعات الحصاد" }

[payment]
currency = "USD"
fee = 1
prize = 2
pay = "all"
disclosure = "chances"

[recruitment]
completion_code = "C1A2B3C4"
return_url = "https://panel.example/done?code={code}"

[[question]]
id = "consent"
type = "consent"
title = { en = "Before you start", ar = "قبل أن تبدأ" }
text = { en = "We keep your answers. You may stop at any time.", ar = "نحفظ إجاباتك. يمكنك التوقف في أي وقت." }

[[question]]
id = "welcome"
type = "instructions"
text = { en = "There are a few questions about the next season.", ar = "هذه بضعة أسئلة عن الموسم القادم." }

[[question]]
id = "terms"
type = "incentives"

[[question]]
id = "understood"
type = "comprehension"
attempts = 1

[[question]]
id = "rain"
type = "binary"
text = { en = "Will it rain before 1 March?", ar = "هل ستمطر قبل الأول من مارس؟" }
outcome = "yes"

[[question]]
id = "harvest"
type = "distribution"
text = { en = "How many bags will you harvest?", ar = "كم كيسًا ستحصد؟" }
edges = [0, 5, 10, 15, 20]
resolves_on = 2030-03-01

[[question]]
id = "neighbours"
type = "rate"
text = { en = "How many of 10 neighbours will plant maize?", ar = "كم من عشرة جيران سيزرعون الذرة؟" }
outcome = "40%"
rule = "quadratic-cash"

[[question]]
id = "copy"
type = "mimic"
text = { en = "Copy the target.", ar = "انسخ الشكل." }
target = [0.1, 0.4, 0.3, 0.2]
time_limit = 600

[[question]]
id = "crops"
type = "choice"
text = { en = "What will you plant?", ar = "ماذا ستزرع؟" }
multiple = true
options = [
  { value = "maize", label = { en = "Maize", ar = "ذرة" } },
  { value = "beans", label = { en = "Beans", ar = "فاصوليا" } },
]

[[question]]
id = "acres"
type = "number"
text = { en = "How many acres do you farm?", ar = "كم فدانًا تزرع؟" }
min = 0
max = 100

[[question]]
id = "worry"
type = "likert"
text = { en = "How worried are you?", ar = "ما مدى قلقك؟" }
labels = [{ en = "Not at all", ar = "لست قلقًا" }, { en = "Very", ar = "قلق جدًا" }]

[[question]]
id = "comment"
type = "text"
text = { en = "Anything else?", ar = "هل لديك ما تضيفه؟" }
long = true
required = false
"""
