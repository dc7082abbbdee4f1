baker_add_python_test(links_test.py Links docs "docs: every link leads to a file and a heading")
baker_add_python_test(tutorial_test.py Tutorial services "docs: the tutorial's commands print what it shows")
