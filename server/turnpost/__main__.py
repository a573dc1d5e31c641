from turnpost.cli import main

main()
