ebb_add_tests(operate LINK ebb::io)
