# What `pip install` adds to a build: hunch-train if PyTorch is there, and the page if npm is.

# That can only be with --no-build-isolation.
execute_process(COMMAND "${Python_EXECUTABLE}" -c "import torch" RESULT_VARIABLE missing ERROR_QUIET)
if(NOT missing)
  set(HUNCH_TRAIN ON)
  set(HUNCH_PYTHON "${Python_EXECUTABLE}")
endif()

find_program(HUNCH_NPM npm)
if(HUNCH_NPM AND NOT EXISTS "${PROJECT_SOURCE_DIR}/web/dist/app.js")
  foreach(step "ci;--no-audit;--no-fund;--fetch-retries=0;--fetch-timeout=30000" "run;build")
    execute_process(COMMAND "${HUNCH_NPM}" ${step} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/web")
  endforeach()
endif()
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/web/dist/app.js")
  message(WARNING "The page needs Node.js 20.19 or later and a network to be built, so `hunch serve` "
                  "will serve the API alone.")
endif()
