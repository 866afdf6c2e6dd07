ebb_add_tests(gitlab LINK ebb::io ebb::sim)
