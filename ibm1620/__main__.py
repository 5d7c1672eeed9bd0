from ibm1620.cli import main

main()
