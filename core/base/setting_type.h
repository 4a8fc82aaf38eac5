#pragma once

namespace bouncescope {

/// How a setting's value is spelt.
enum class SettingType {
    Text,
    Choice,
    Count,
    Mask,
    Size,
    Time,
    Boolean,
};

} // namespace bouncescope
