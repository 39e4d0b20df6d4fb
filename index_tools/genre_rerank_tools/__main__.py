from genre_rerank_tools.cli.main import main

main()
