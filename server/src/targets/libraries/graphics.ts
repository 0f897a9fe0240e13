import {
  type Declarations,
  ENUM,
  HANDLE,
  hasUsualLibraries,
  type Library,
  opaque,
  sized,
  typedef,
  typedefStruct,
} from "./library";

/** Vulkan's and OpenGL's scalars, handles and the structs that hosts keep. Their specifications fix them. */

const DISPATCHABLE = "Instance PhysicalDevice Device Queue CommandBuffer";

/** These have 64 bits on every target. */
const NON_DISPATCHABLE = `Buffer BufferView Image ImageView Semaphore Fence DeviceMemory Event QueryPool ShaderModule
  PipelineCache PipelineLayout Pipeline RenderPass DescriptorSetLayout Sampler DescriptorSet DescriptorPool Framebuffer
  CommandPool SamplerYcbcrConversion DescriptorUpdateTemplate SurfaceKHR SwapchainKHR DisplayKHR DisplayModeKHR
  DebugReportCallbackEXT DebugUtilsMessengerEXT AccelerationStructureKHR AccelerationStructureNV DeferredOperationKHR`;

const ENUMS = `Result StructureType Format ImageLayout ImageType ImageViewType ImageTiling IndexType Filter SharingMode
  SamplerAddressMode SamplerMipmapMode BorderColor CompareOp StencilOp LogicOp BlendFactor BlendOp PolygonMode FrontFace
  PrimitiveTopology DescriptorType PipelineBindPoint AttachmentLoadOp AttachmentStoreOp VertexInputRate DynamicState
  ComponentSwizzle CommandBufferLevel QueryType ObjectType PhysicalDeviceType PresentModeKHR ColorSpaceKHR
  AccelerationStructureTypeKHR SampleCountFlagBits ShaderStageFlagBits PipelineStageFlagBits ImageAspectFlagBits
  ImageUsageFlagBits BufferUsageFlagBits MemoryPropertyFlagBits AccessFlagBits CullModeFlagBits QueueFlagBits
  SurfaceTransformFlagBitsKHR CompositeAlphaFlagBitsKHR`;

const FLAGS = `AccessFlags BufferUsageFlags BufferCreateFlags ImageUsageFlags ImageCreateFlags ImageAspectFlags QueueFlags
  MemoryPropertyFlags MemoryHeapFlags MemoryAllocateFlags ShaderStageFlags PipelineStageFlags PipelineCreateFlags
  SampleCountFlags CullModeFlags ColorComponentFlags FormatFeatureFlags DependencyFlags CommandPoolCreateFlags
  CommandBufferUsageFlags DescriptorBindingFlags DescriptorPoolCreateFlags DescriptorSetLayoutCreateFlags
  GeometryFlagsKHR GeometryInstanceFlagsKHR BuildAccelerationStructureFlagsKHR`;

const CHAIN = "VkStructureType sType; const void *pNext;";

const STRUCTS: Readonly<Record<string, string>> = {
  Extent2D: "uint32_t width, height;",
  Extent3D: "uint32_t width, height, depth;",
  Offset2D: "int32_t x, y;",
  Offset3D: "int32_t x, y, z;",
  Rect2D: "VkOffset2D offset; VkExtent2D extent;",
  Viewport: "float x, y, width, height, minDepth, maxDepth;",
  DrawIndirectCommand: "uint32_t vertexCount, instanceCount, firstVertex, firstInstance;",
  DrawIndexedIndirectCommand:
    "uint32_t indexCount, instanceCount, firstIndex; int32_t vertexOffset; uint32_t firstInstance;",
  DispatchIndirectCommand: "uint32_t x, y, z;",
  DrawMeshTasksIndirectCommandEXT: "uint32_t groupCountX, groupCountY, groupCountZ;",
  DrawMeshTasksIndirectCommandNV: "uint32_t taskCount, firstTask;",
  TraceRaysIndirectCommandKHR: "uint32_t width, height, depth;",
  TransformMatrixKHR: "float matrix[3][4];",
  AabbPositionsKHR: "float minX, minY, minZ, maxX, maxY, maxZ;",
  AccelerationStructureInstanceKHR: `VkTransformMatrixKHR transform;
    uint32_t instanceCustomIndex : 24, mask : 8, instanceShaderBindingTableRecordOffset : 24, flags : 8;
    uint64_t accelerationStructureReference;`,
  AccelerationStructureBuildRangeInfoKHR: "uint32_t primitiveCount, primitiveOffset, firstVertex, transformOffset;",
  StridedDeviceAddressRegionKHR: "uint64_t deviceAddress, stride, size;",
  DescriptorBufferInfo: "VkBuffer buffer; uint64_t offset, range;",
  DescriptorImageInfo: "VkSampler sampler; VkImageView imageView; VkImageLayout imageLayout;",
  DescriptorPoolSize: "VkDescriptorType type; uint32_t descriptorCount;",
  DescriptorSetLayoutBinding: `uint32_t binding; VkDescriptorType descriptorType; uint32_t descriptorCount, stageFlags;
    const VkSampler *pImmutableSamplers;`,
  WriteDescriptorSet: `${CHAIN} VkDescriptorSet dstSet; uint32_t dstBinding, dstArrayElement, descriptorCount;
    VkDescriptorType descriptorType; const void *pImageInfo, *pBufferInfo, *pTexelBufferView;`,
  PushConstantRange: "uint32_t stageFlags, offset, size;",
  SpecializationMapEntry: "uint32_t constantID, offset; size_t size;",
  SpecializationInfo: "uint32_t mapEntryCount; const void *pMapEntries; size_t dataSize; const void *pData;",
  PipelineShaderStageCreateInfo: `${CHAIN} uint32_t flags; VkShaderStageFlagBits stage; VkShaderModule module;
    const char *pName; const void *pSpecializationInfo;`,
  VertexInputBindingDescription: "uint32_t binding, stride; VkVertexInputRate inputRate;",
  VertexInputAttributeDescription: "uint32_t location, binding; VkFormat format; uint32_t offset;",
  BufferCopy: "uint64_t srcOffset, dstOffset, size;",
  MemoryRequirements: "uint64_t size, alignment; uint32_t memoryTypeBits;",
  ImageSubresourceRange: "uint32_t aspectMask, baseMipLevel, levelCount, baseArrayLayer, layerCount;",
  ImageSubresourceLayers: "uint32_t aspectMask, mipLevel, baseArrayLayer, layerCount;",
  ComponentMapping: "VkComponentSwizzle r, g, b, a;",
  ClearDepthStencilValue: "float depth; uint32_t stencil;",
  SurfaceFormatKHR: "VkFormat format; VkColorSpaceKHR colorSpace;",
  QueueFamilyProperties: "uint32_t queueFlags, queueCount, timestampValidBits; VkExtent3D minImageTransferGranularity;",
  MemoryType: "uint32_t propertyFlags, heapIndex;",
  MemoryHeap: "uint64_t size; uint32_t flags;",
  PhysicalDeviceMemoryProperties: `uint32_t memoryTypeCount; VkMemoryType memoryTypes[32];
    uint32_t memoryHeapCount; VkMemoryHeap memoryHeaps[16];`,
  SurfaceCapabilitiesKHR: opaque("uint32_t", 13),
  AttachmentDescription: opaque("uint32_t", 9),
  PipelineColorBlendAttachmentState: opaque("uint32_t", 8),
  PhysicalDeviceFeatures: opaque("uint32_t", 55),
  PhysicalDeviceFeatures2: `${CHAIN} VkPhysicalDeviceFeatures features;`,
  PhysicalDeviceProperties: `uint32_t apiVersion, driverVersion, vendorID, deviceID; VkPhysicalDeviceType deviceType;
    char deviceName[256]; uint8_t pipelineCacheUUID[16]; VkPhysicalDeviceLimits limits; ${opaque("uint32_t", 5)}`,
  PhysicalDeviceProperties2: `${CHAIN} VkPhysicalDeviceProperties properties;`,
  SubmitInfo: `${CHAIN} uint32_t waitSemaphoreCount; const void *pWaitSemaphores, *pWaitDstStageMask;
    uint32_t commandBufferCount; const void *pCommandBuffers; uint32_t signalSemaphoreCount; const void *pSignalSemaphores;`,
};

const withPrefix = (names: string): string => names.replace(/\w+/g, "Vk$&");

export const vulkan: Library = {
  namespace: "",
  isOn: hasUsualLibraries,
  declarations: () => ({
    [withPrefix(DISPATCHABLE)]: HANDLE,
    [withPrefix(NON_DISPATCHABLE)]: ({ is64Bit }) => (is64Bit ? HANDLE : typedef("uint64_t")),
    [withPrefix(ENUMS)]: ENUM,
    VkResult: "typedef enum $ { _$_least = -1 } $;",
    [withPrefix(`Bool32 Flags SampleMask ${FLAGS}`)]: typedef("uint32_t"),
    [withPrefix("DeviceSize DeviceAddress Flags64 AccessFlags2 PipelineStageFlags2")]: typedef("uint64_t"),
    ...Object.fromEntries(Object.entries(STRUCTS).map(([name, members]) => [`Vk${name}`, typedefStruct(members)])),
    VkClearColorValue: typedefStruct("float float32[4]; int32_t int32[4]; uint32_t uint32[4];", "union"),
    VkClearValue: typedefStruct("VkClearColorValue color; VkClearDepthStencilValue depthStencil;", "union"),
    VkPhysicalDeviceLimits: sized(typedefStruct, {
      "i386-linux": "488/4",
      linux32: "496/8",
      windows32: "496/8",
      any: "504/8",
    }),
    VK_UUID_SIZE: "enum { $ = 16 };",
    VK_MAX_MEMORY_HEAPS: "enum { $ = 16 };",
    VK_MAX_MEMORY_TYPES: "enum { $ = 32 };",
  }),
};

/** Each class of Vulkan's C++ header wraps its namesake in the C one. */
export const vulkanHpp: Library = {
  namespace: "vk::",
  isOn: hasUsualLibraries,
  header: /vulkan(_raii)?\.hpp$/,
  declarations: (): Declarations => ({
    [`${DISPATCHABLE} ${NON_DISPATCHABLE} ${FLAGS}`]: "class $ { public: $(); private: ::Vk$ _value; };",
    [Object.keys(STRUCTS).join(" ")]: "struct $ final { $(); ::Vk$ _value; };",
    [ENUMS]: "enum class $ {};",
    "Bool32 DeviceSize DeviceAddress": typedef("::Vk$"),
  }),
};

export const opengl: Library = {
  namespace: "",
  isOn: hasUsualLibraries,
  declarations: () => ({
    GLchar: typedef("char"),
    GLbyte: typedef("signed char"),
    "GLubyte GLboolean": typedef("unsigned char"),
    GLshort: typedef("short"),
    "GLushort GLhalf": typedef("unsigned short"),
    "GLint GLsizei GLfixed": typedef("int"),
    "GLuint GLenum GLbitfield": typedef("unsigned"),
    "GLint64 GLint64EXT": typedef("int64_t"),
    "GLuint64 GLuint64EXT": typedef("uint64_t"),
    "GLintptr GLsizeiptr": typedef("intptr_t"),
    "GLfloat GLclampf": typedef("float"),
    "GLdouble GLclampd": typedef("double"),
    GLsync: HANDLE,
  }),
};
