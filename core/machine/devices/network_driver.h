#pragma once

#include "core/machine/devices/driver.h"

namespace bouncescope {

namespace network {

inline constexpr WorkloadParameter<std::uint64_t> packets{
    {"packets", "Packets that each task receives or sends", SettingType::Count, 1000, 0, 1'000'000'000,
     false}};
inline constexpr WorkloadParameter<Bytes> packet{
    {"packet", "The size of a packet and of its buffer", SettingType::Size, 1522, 1, (1_MiB).count(), false}};
inline constexpr WorkloadParameter<std::uint32_t> ring{
    {"ring", "Buffers in each task's ring; a receive buffer stays mapped until a packet comes",
     SettingType::Count, 256, 1, 16'384, false}};
inline constexpr WorkloadParameter<Nanoseconds> interval{
    {"interval", "The time between packets", SettingType::Time, 100'000, 1, 10'000'000'000}};
inline constexpr WorkloadParameter<bool> reusesBuffers{
    {"reuse", "Keep buffers mapped and sync them, instead of mapping anew", SettingType::Boolean}};

} // namespace network

/// The receiving side of a network card, with a ring of buffers for each task.
class NetworkDriver : public AlwaysConnected {
public:
    struct Work {
        std::uint64_t packets = 0;
        Bytes packet;
        Nanoseconds interval{};
        std::uint32_t tasksPerQueue = 1;
    };

    static const DeviceKind& kind();
    static Work plan(const WorkloadContext& context, WorkloadOutline& outline);

    explicit NetworkDriver(const CostModel& /*costs*/) {}

    DeviceTask addTask(const Work& work, bool isFirst, BufferAllocator& buffers);
    void resumeTask(const Work& work, DeviceTask task, const NetworkDriver& before, const Work& workBefore,
                    DeviceTask taskBefore, bool loops);
    void startTask(const Work& work, DeviceTask task, Nanoseconds now);
    [[nodiscard]] bool hasFinishedPass(const Work& work, DeviceTask task) const;

    static std::optional<Order> takeOrder(const Work& work, DeviceTask task, bool loops);
    static void appendMappings(const Work& work, DeviceTask task, Address buffer, Bytes size,
                               std::vector<Mapping>& mappings);
    static FailureResponse mappingFailed(const Work& work, FailureCause cause);
    Nanoseconds submit(const Work& work, DeviceTask task, const Submission& submission);
    bool requestEnded(const Work& work, DeviceTask task, bool failed);

private:
    struct Task {
        std::uint64_t assigned = 0; ///< packets that have been given a buffer
        std::uint64_t received = 0;
        Nanoseconds nextPacket{};
    };

    std::vector<Task> tasks_;
};

} // namespace bouncescope
