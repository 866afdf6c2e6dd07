#pragma once

#include "ebb/presets/depot.hpp"
