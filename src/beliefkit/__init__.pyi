from . import scores as scores
from .analysis.distributions import DistributionAnalysis as DistributionAnalysis, analyze_distribution as analyze_distribution
from .analysis.events import BinaryAnalysis as BinaryAnalysis, analyze_binary as analyze_binary, decision_regression as decision_regression
from .analysis.mimic import MimicAnalysis as MimicAnalysis, analyze_mimic as analyze_mimic
from .analysis.distributions import read_answers as read_answers
from .analysis.study import analyze_study as analyze_study
from .reports.answers import save_answers as save_answers
from .errors import BeliefkitError as BeliefkitError, InputError as InputError, RowErrors as RowErrors
from .fieldwork.erasing import erase as erase
from .fieldwork.importing import Imported as Imported, Permissions as Permissions
from .fieldwork.simulate import clear_simulated as clear_simulated, simulate as simulate
from .fieldwork.tidy import StudyData as StudyData, study_data as study_data, write_data as write_data
from .payments.audit import audit_rule as audit_rule, audit_study as audit_study
from .payments.audit import played_with as played_with
from .payments.costs import budget as budget, cost_per_respondent as cost_per_respondent
from .payments.ledger import PaySummary as PaySummary
from .payments.pay import pay as pay
from .payments.resolve import Resolved as Resolved, resolve as resolve
from .payments.sample_size import Design as Design, sample_for_bias as sample_for_bias, sample_for_means as sample_for_means, sample_for_slopes as sample_for_slopes
from .payments.verify import verify as verify
from .platforms.contract import ExportOptions as ExportOptions, ImportOptions as ImportOptions
from .platforms.export import Exported as Exported, export as export
from .platforms.importing import import_file as import_file
from .reports.audit import audit_report as audit_report
from .reports.distributions import distribution_report as distribution_report
from .reports.document import Report as Report
from .reports.events import binary_report as binary_report
from .reports.mimic import mimic_report as mimic_report, read_mimic as read_mimic
from .reports.study import study_report as study_report
from .server.demo import demo as demo
from .server.links import personal_links as personal_links
from .server.running import serve as serve
from .store.backups import backup as backup, restore as restore
from .study import Study as Study, StudyCheck as StudyCheck, StudyError as StudyError, check_study as check_study, load_study as load_study
from .study.templates import init_study as init_study
from .tables import filter_rows as filter_rows, read_table as read_table, write_table as write_table
from .version import __version__ as __version__
