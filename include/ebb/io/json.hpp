#pragma once

#include "ebb/io/json/parse.hpp"
#include "ebb/io/json/read.hpp"
#include "ebb/io/json/write.hpp"
