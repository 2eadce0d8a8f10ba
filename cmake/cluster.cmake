# What only hunch-train is built on: LibTorch and, if they are there, Open MPI and CUDA.

find_package(Torch CONFIG REQUIRED)
target_link_libraries(hunch_torch PUBLIC torch)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_CXX_FOUND)
  target_link_libraries(hunch_cluster PRIVATE MPI::MPI_CXX)
  target_compile_definitions(hunch_cluster PRIVATE "HUNCH_MPI_LAUNCHER=\"${MPIEXEC_EXECUTABLE}\"")
endif()

if(HUNCH_CUDA)
  if(NOT TARGET torch_cuda)
    message(FATAL_ERROR "HUNCH_CUDA needs a LibTorch that was built for CUDA")
  endif()
  find_path(NCCL_INCLUDE_DIR nccl.h REQUIRED)
  find_library(NCCL_LIBRARY NAMES nccl libnccl.so.2 REQUIRED)
  target_include_directories(hunch_torch SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(hunch_torch PRIVATE ${NCCL_LIBRARY})
  target_compile_definitions(hunch_torch PRIVATE HUNCH_HAVE_CUDA)
endif()
