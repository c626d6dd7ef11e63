from gdlearn.cli import main

main()
