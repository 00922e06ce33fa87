# make [PORT=uio|bare_metal] [CROSS_COMPILE=arm-linux-gnueabihf-] [CPPFLAGS=-D...]
PORT ?= uio
CC = $(CROSS_COMPILE)gcc
CXX = $(CROSS_COMPILE)g++
CFLAGS ?= -O2 -Wall -Wextra
CXXFLAGS ?= -O2 -Wall -Wextra -Wno-psabi

c_objects = main.o program.o sample.o systolix_driver.o systolix_model.o ports/$(PORT).o
host_objects = $(patsubst %.cpp,%.o,$(wildcard host/*.cpp host/*/*.cpp host/*/*/*.cpp))

run_model: $(c_objects) $(host_objects)
	$(if $(host_objects),$(CXX),$(CC)) $(LDFLAGS) -o $@ $^ $(LDLIBS)

%.o: %.c
	$(CC) -std=c99 -I. -DSYSTOLIX_MEMORY_BYTES=@MEMORY_BYTES@ $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# A fused multiply-add would change results that must match TFLite's bit for bit.
%.o: %.cpp
	$(CXX) -std=c++20 -ffp-contract=off -Ihost -Ihost/runtime/host $(CPPFLAGS) $(CXXFLAGS) -c -o $@ $<

clean:
	rm -f run_model $(c_objects) $(host_objects)

.PHONY: clean
