#pragma once

#include "highway.h"
