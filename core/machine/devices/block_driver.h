#pragma once

#include "core/machine/devices/driver.h"
#include "core/machine/devices/host.h"

namespace bouncescope {

namespace disk {

inline constexpr WorkloadParameter<std::uint32_t> depth{
    {"depth", "Requests that each task keeps in flight", SettingType::Count, 1, 1, 4096, false}};
inline constexpr WorkloadParameter<std::uint32_t> minAlignMask{
    {"min_align_mask", "Low address bits that bouncing must keep; NVMe has 0xfff", SettingType::Mask, 0xfff,
     0, 0xffff}};
inline constexpr WorkloadParameter<Nanoseconds> pause{
    {"pause", "The time between one request's end and the next one's start", SettingType::Time, 0, 0,
     10'000'000'000}};
inline constexpr WorkloadParameter<bool> writes{
    {"write", "Write to the disk instead of reading", SettingType::Boolean}};
inline constexpr WorkloadParameter<bool> contiguous{
    {"contiguous", "A request is one mapping, not one a page", SettingType::Boolean}};
inline constexpr WorkloadParameter<bool> ignoresMaxMapping{
    {"ignore_max_mapping", "The driver maps a whole request at once, however large", SettingType::Boolean}};
inline constexpr WorkloadParameter<bool> retries{
    {"retry", "Retry a failed mapping silently, as NVMe does; otherwise log it and fail",
     SettingType::Boolean, 1}};

inline constexpr WorkloadParameter<std::uint32_t> queueSize{
    {"queue_size", "Requests that one queue holds; auto holds all that its tasks make", SettingType::Count, 0,
     1, 65'536, true, true}};

} // namespace disk

/// A disk. Each task has a queue of its own, unless the workload has fewer.
class BlockDriver : public AlwaysConnected {
public:
    /// One task's traffic, as the block layer cuts it into requests.
    struct Work {
        Bytes total;
        Bytes block;
        Bytes largest;
        Bytes offset;
        Bytes pageSize;
        std::uint64_t count = 0;
        bool writes = false;
        bool mapsWhole = false; ///< and not a page at a time
        bool retries = false;

        /// Of request `index`, which is counted on through every pass.
        [[nodiscard]] Bytes sizeOf(std::uint64_t index) const;
    };

    static const DeviceKind& kind();
    static Work plan(const WorkloadContext& context, WorkloadOutline& outline);

    explicit BlockDriver(const CostModel& costs);

    DeviceTask addTask(const Work& work, bool isFirst, BufferAllocator& buffers);
    void resumeTask(const Work& work, DeviceTask task, const BlockDriver& before, const Work& workBefore,
                    DeviceTask taskBefore, bool loops);
    [[nodiscard]] bool hasFinishedPass(const Work& work, DeviceTask task) const;

    std::optional<Order> takeOrder(const Work& work, DeviceTask task, bool loops);
    static void appendMappings(const Work& work, DeviceTask task, Address buffer, Bytes size,
                               std::vector<Mapping>& mappings);
    static FailureResponse mappingFailed(const Work& work, FailureCause cause);
    Nanoseconds submit(const Work& work, DeviceTask task, const Submission& submission);
    bool requestEnded(const Work& work, DeviceTask task, bool failed);

private:
    struct Task {
        std::uint64_t issued = 0;
        std::uint64_t ended = 0;
    };

    ServerThreads disk_;
    std::vector<Task> tasks_;
};

} // namespace bouncescope
