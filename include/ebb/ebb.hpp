#pragma once

#include "ebb/autoscaler.hpp"
#include "ebb/control/controller.hpp"
#include "ebb/format.hpp"
#include "ebb/predict/fingerprint.hpp"
