#pragma once

#include <stddef.h>

void plain_open(void* device, const char* source);
// Sets four arguments and launches, count times, and waits for the end.
void plain_launch(int count, int finish_each, int fresh_buffer);
// Sets four arguments and launches once.
void plain_launch_once(int i);
void plain_finish(void* other_queue);
// Every transfer must be of one size.
void plain_transfer(void* host, size_t size, int write);
void* plain_pinned(size_t size);
