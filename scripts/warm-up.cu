// The build runs the command line and the server on this, so that the bytecode which it saves covers C++ and CUDA.
#include <cuda_runtime.h>
#include <vector>

namespace demo {
enum class Kind : unsigned char { dust, rock };

template <typename Real, int Count> struct Samples {
  Real values[Count];
};

struct Body {
  float3 position;
};

struct alignas(16) Particle : Body {
  Kind kind;
  Samples<double, 2 * sizeof(int)> history;
  __device__ float height() const { return position.y; }
};
}

__global__ void step(demo::Particle *particles, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) particles[index].position.y -= particles[index].height();
}

int main() {
  std::vector<demo::Particle> particles(64);
  demo::Particle *onDevice;
  cudaMalloc((void **)&onDevice, particles.size() * sizeof(demo::Particle));
  step<<<1, 64>>>(onDevice, 64);
}
