#pragma once

#include "ebb/presets/cluster_autoscaler.hpp"
#include "ebb/presets/depot.hpp"
#include "ebb/presets/escalator.hpp"
#include "ebb/presets/gitlab.hpp"
#include "ebb/presets/karpenter.hpp"
