<?php
// Renders a question theme's template once for each context, as LimeSurvey does: in a sandbox, with no autoescaping.
require 'Twig/autoload.php';

$job = json_decode(stream_get_contents(STDIN), true);
$twig = new Twig\Environment(
    new Twig\Loader\ArrayLoader(['answer' => $job['template']]),
    ['autoescape' => false, 'strict_variables' => true]
);
$policy = new Twig\Sandbox\SecurityPolicy(['if', 'for', 'set'], ['escape'], [], [], ['processString']);
$twig->addExtension(new Twig\Extension\SandboxExtension($policy, true));
$twig->addFunction(new Twig\TwigFunction(
    'processString',
    fn (array $context, string $text) => $context['processed'][$text],
    ['needs_context' => true]
));
echo json_encode(array_map(fn (array $context) => $twig->render('answer', $context), $job['contexts']));
