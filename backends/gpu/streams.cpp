#include "runnel/backends/streams.hpp"

#include "runnel/backends/foreign_stream.hpp"
#include "runnel/backends/gpu/api.hpp"

namespace runnel::backend {
namespace {

class GpuEvent final : public Event {
 public:
  explicit GpuEvent(bool timed) {
    RUNNEL_GPU_CALL(EventCreateWithFlags, &event_,
                    timed ? RUNNEL_GPU(EventDefault) : RUNNEL_GPU(EventDisableTiming));
  }
  GpuEvent(const GpuEvent&) = delete;
  GpuEvent& operator=(const GpuEvent&) = delete;
  ~GpuEvent() override { static_cast<void>(RUNNEL_GPU(EventDestroy)(event_)); }

  bool fired() override {
    const gpu::Status status = RUNNEL_GPU(EventQuery)(event_);
    if (status == RUNNEL_GPU(ErrorNotReady)) return false;
    gpu::check(status, "work on the device");
    return true;
  }

  double seconds_since(Event& earlier) override {
    float milliseconds = 0;
    RUNNEL_GPU_CALL(EventElapsedTime, &milliseconds, native(earlier), event_);
    return 1e-3 * milliseconds;
  }

  static RUNNEL_GPU(Event_t) native(Event& event) { return static_cast<GpuEvent&>(event).event_; }

 private:
  RUNNEL_GPU(Event_t) event_ = nullptr;
};

class GpuStream final : public Stream {
 public:
  explicit GpuStream(bool high_priority) {
    int lowest = 0;
    int highest = 0;
    RUNNEL_GPU_CALL(DeviceGetStreamPriorityRange, &lowest, &highest);
    RUNNEL_GPU_CALL(StreamCreateWithPriority, &stream_, RUNNEL_GPU(StreamNonBlocking),
                    high_priority ? highest : 0);
  }
  GpuStream(const GpuStream&) = delete;
  GpuStream& operator=(const GpuStream&) = delete;
  ~GpuStream() override {
    static_cast<void>(RUNNEL_GPU(StreamSynchronize)(stream_));
    static_cast<void>(RUNNEL_GPU(StreamDestroy)(stream_));
  }

  void run(std::function<void()> launch) override { launch(); }

  void record(Event& event) override {
    RUNNEL_GPU_CALL(EventRecord, GpuEvent::native(event), stream_);
  }

  void wait(Event& event) override {
    RUNNEL_GPU_CALL(StreamWaitEvent, stream_, GpuEvent::native(event), 0);
  }

  void copy(const Copy& copy) override {
    if (copy.runs == 1) {
      RUNNEL_GPU_CALL(MemcpyAsync, copy.to, copy.from, copy.run_bytes, RUNNEL_GPU(MemcpyDefault),
                      stream_);
    } else {
      RUNNEL_GPU_CALL(Memcpy2DAsync, copy.to, copy.to_pitch, copy.from, copy.from_pitch,
                      copy.run_bytes, copy.runs, RUNNEL_GPU(MemcpyDefault), stream_);
    }
  }

  void stamp(Event& event) override { record(event); }

  void* native() override { return stream_; }

 private:
  gpu::NativeStream stream_ = nullptr;
};

#if !RUNNEL_BACKEND_HIP
class GpuGraph final : public Graph {
 public:
  GpuGraph(Stream& origin, const std::function<void()>& launch) {
    const auto stream = static_cast<cudaStream_t>(origin.native());
    RUNNEL_GPU_CALL(StreamBeginCapture, stream, cudaStreamCaptureModeRelaxed);
    cudaGraph_t captured = nullptr;
    try {
      launch();
    } catch (...) {
      if (cudaStreamEndCapture(stream, &captured) == cudaSuccess) cudaGraphDestroy(captured);
      throw;
    }
    RUNNEL_GPU_CALL(StreamEndCapture, stream, &captured);
    const gpu::Status status =
        cudaGraphInstantiateWithFlags(&graph_, captured, cudaGraphInstantiateFlagUseNodePriority);
    cudaGraphDestroy(captured);
    gpu::check(status, "making a graph");
  }
  GpuGraph(const GpuGraph&) = delete;
  GpuGraph& operator=(const GpuGraph&) = delete;
  ~GpuGraph() override { cudaGraphExecDestroy(graph_); }

  void launch(Stream& stream) override {
    RUNNEL_GPU_CALL(GraphLaunch, graph_, static_cast<cudaStream_t>(stream.native()));
  }

 private:
  cudaGraphExec_t graph_ = nullptr;
};
#endif

class GpuStreams final : public Streams {
 public:
  std::unique_ptr<Stream> make_stream(bool high_priority) override {
    return std::make_unique<GpuStream>(high_priority);
  }
  std::unique_ptr<Event> make_event(bool timed) override {
    return std::make_unique<GpuEvent>(timed);
  }
#if !RUNNEL_BACKEND_HIP  // HIP's graphs stay off until they have been tried on one of AMD's cards.
  bool has_graphs() const override { return true; }
  std::unique_ptr<Graph> capture(Stream& origin, const std::function<void()>& launch) override {
    return std::make_unique<GpuGraph>(origin, launch);
  }
#endif
};

}  // namespace

std::unique_ptr<Streams> make_streams(StreamOrder /*order*/, unsigned /*seed*/) {
  return std::make_unique<GpuStreams>();
}

void make_stream_wait(void* waiting, void* awaited) {
  GpuEvent event(false);  // The driver keeps it until the wait is over.
  RUNNEL_GPU_CALL(EventRecord, GpuEvent::native(event), static_cast<gpu::NativeStream>(awaited));
  RUNNEL_GPU_CALL(StreamWaitEvent, static_cast<gpu::NativeStream>(waiting), GpuEvent::native(event),
                  0);
}

}  // namespace runnel::backend
