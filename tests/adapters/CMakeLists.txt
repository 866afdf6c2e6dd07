if(TARGET ebb::adapters)
  ebb_add_tests(adapters LINK ebb::adapters)
endif()
