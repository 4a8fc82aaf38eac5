#include "core/sources/sim/simulation.h"

namespace bouncescope {
namespace {

void describeTransfer(RequestDetail& request, MessageKind kind, Bytes useful, Bytes offered, Bytes used) {
    request.record.kind = kind;
    request.record.usefulBytes = static_cast<std::uint32_t>(useful.count());
    request.replyOffered = offered;
    request.replyUsed = used;
}

} // namespace

bool Simulation::takeWork(Lane& lane) {
    Task& task = guest_.tasks[lane.task];
    const WorkloadPlan& workload = workloadOf(lane);
    const WorkloadSpec& spec = workload.spec;
    RequestDetail& request = lane.request;
    if (usesNinep(spec.kind)) {
        return takeMessage(lane, task);
    }
    if (spec.kind == WorkloadKind::Network) {
        // The ring stays full after its last packet, for as long as anything else runs.
        describeTransfer(request, MessageKind::Receive, spec.packet, spec.packet, spec.packet);
        if (!lane.keepsMapping) {
            appendMappings(request.mappings, spec, lane.buffers.payload, spec.packet);
        }
        return true;
    }
    if (!plan_->scenario.loop && task.started >= workload.block.count()) {
        return false;
    }
    const Bytes size = workload.block.sizeOf(task.started++);
    const Bytes incoming = spec.writes ? 0_B : size;
    describeTransfer(request, spec.writes ? MessageKind::BlockWrite : MessageKind::BlockRead, size, incoming,
                     incoming);
    appendMappings(request.mappings, spec, lane.buffers.payload, size);
    return true;
}

bool Simulation::takeMessage(Lane& lane, Task& task) {
    const Script& script = task.scriptIn(workloadOf(lane));
    if (task.script.atEnd(script)) {
        if (!plan_->scenario.loop) {
            return false;
        }
        task.script = {};
    }
    lane.scripted = !guest_.mountMessage;
    const Message message =
        lane.scripted ? task.script.current(script) : *std::exchange(guest_.mountMessage, std::nullopt);
    const bool receives = message.kind != MessageKind::Twrite;
    describeTransfer(lane.request, message.kind, message.request + message.reply + message.payloadUsed,
                     message.replyRoom + (receives ? message.payload : 0_B),
                     message.reply + (receives ? message.payloadUsed : 0_B));
    appendMappings(lane.request.mappings, message, lane.buffers);
    return true;
}

void Simulation::reportToTask(Lane& lane) {
    Task& task = guest_.tasks[lane.task];
    const WorkloadPlan& workload = workloadOf(lane);
    const bool loops = plan_->scenario.loop;
    lane.step = Step::Begin;
    if (!usesNinep(workload.spec.kind)) {
        if (++task.finished == workload.requestsPerTask() && !loops) {
            finishTask(task);
        }
        return;
    }
    if (!lane.scripted) {
        return;
    }
    const Script& script = task.scriptIn(workload);
    if (lane.request.record.failed()) {
        task.script.abandonCall(script);
    } else {
        task.script.advance(script);
    }
    if (task.script.atEnd(script) && !loops) {
        finishTask(task);
    } else if (task.script.atEnd(script) && !guest_.connected) {
        lane.step = Step::Remount;
    }
}

void Simulation::finishTask(Task& task) {
    task.done = true;
    --tasksLeft_;
}

} // namespace bouncescope
