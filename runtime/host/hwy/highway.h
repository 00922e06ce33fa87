// Takes the place of the Highway library in exported host steps, and selects the plain loop.
#pragma once

#define HWY_SCALAR 1
#define HWY_TARGET HWY_SCALAR
#define HWY_ONCE 1
#define HWY_NAMESPACE scalar
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_EXPORT(function) static_assert(true)
#define HWY_DYNAMIC_DISPATCH(function) HWY_NAMESPACE::function
