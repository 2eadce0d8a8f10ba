# Makes the target `torch` of the PyTorch that HUNCH_PYTHON imports, and sets HUNCH_CUDA if it has
# CUDA. PyTorch's own CMake package insists on the whole toolkit. Hunch compiles its kernels as it runs,
# so the headers and libraries that pip installed beside PyTorch are enough.

execute_process(
  COMMAND "${HUNCH_PYTHON}" -c "import torch; print(torch.__path__[0], torch.__version__, \
torch.version.cuda or '', int(torch.compiled_with_cxx11_abi()), sep=';')"
  OUTPUT_VARIABLE facts OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT facts root version cuda_version modern_abi)
if(version VERSION_LESS 2.7 OR NOT modern_abi)
  message(FATAL_ERROR "hunch-train needs PyTorch 2.7 or later, and this is ${version}")
endif()
cmake_path(GET root PARENT_PATH packages)
file(GLOB nvidia "${packages}/nvidia/*")

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE "${root}/include")
set(libraries torch_cpu c10)

if(cuda_version)
  set(HUNCH_CUDA ON)
  string(REGEX MATCH "^[0-9]+" major "${cuda_version}")
  list(APPEND libraries torch_cuda c10_cuda libcudart.so.${major} libnvrtc.so.${major})
  # NVIDIA's wheels leave crt/ to the compiler's package. Triton, which PyTorch brings, has a copy.
  set(prefixes ${nvidia} ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} /usr/local/cuda
      "${packages}/triton/backends/nvidia")
  foreach(header cuda_runtime_api.h nvrtc.h crt/host_defines.h)
    string(MAKE_C_IDENTIFIER "HUNCH_INCLUDE_${header}" folder)
    find_path(${folder} ${header} HINTS ${prefixes} PATH_SUFFIXES include REQUIRED)
    target_include_directories(torch INTERFACE "${${folder}}")
  endforeach()
  # nccl.h includes these three for nothing that Hunch uses, and they need a part of the toolkit that
  # pip does not install. So they count as included already.
  target_compile_definitions(torch INTERFACE __CUDA_FP16_H__ __CUDA_BF16_H__ __CUDA_FP8_H__)
  list(APPEND CMAKE_PREFIX_PATH ${nvidia})
endif()

foreach(name IN LISTS libraries)
  find_library(HUNCH_LIBRARY_${name} ${name} HINTS "${root}" ${prefixes} PATH_SUFFIXES lib lib64
               REQUIRED NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH)
  target_link_libraries(torch INTERFACE "${HUNCH_LIBRARY_${name}}")
endforeach()
