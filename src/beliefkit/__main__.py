from beliefkit.cli import main

main()
