ebb_add_tests(control LINK ebb::sim)
