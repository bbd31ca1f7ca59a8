# Runs the example NAME on noise. It must write what the commands do on the CPU, whose own tests
# compare them with other libraries.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${EMULATOR} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(write_noise path header samples)
  string(RANDOM LENGTH ${samples} RANDOM_SEED 1 raster)
  file(WRITE ${path} "${header} 255\n${raster}")
endfunction()

file(REMOVE got.pnm)
if(NAME STREQUAL swirl_pgm)
  write_noise(in.pgm "P5 512 512" 262144)
  run(${EXAMPLE} in.pgm got.pnm)
  run(${WARPIX} convert --device cpu --type f32 --scale 0.00392156862745098 in.pgm -o floats.pfm)
  run(${WARPIX} swirl --device cpu --strength 4 floats.pfm -o swirled.pfm)
  run(${WARPIX} convert --device cpu --type u8 --scale 255 swirled.pfm -o expected.pnm)
else()
  write_noise(in.ppm "P6 333 201" 200799)
  run(${WARPIX} copy in.ppm -o in.jpg)
  run(${EXAMPLE} in.jpg got.pnm)
  run(${WARPIX} convolve --device cpu --kernel "1 2 1\n2 4 2\n1 2 1" --normalize --border replicate
      in.jpg -o expected.pnm)
endif()

file(SHA256 got.pnm got)
file(SHA256 expected.pnm expected)
if(NOT got STREQUAL expected)
  message(FATAL_ERROR "${NAME}: got.pnm differs from expected.pnm")
endif()
