ebb_add_tests(threads LINK ebb::ebb)
