from laureate.cli import main

main()
