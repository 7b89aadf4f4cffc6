#include "program.h"

int main(int argc, char** argv) {
  return demoforge::tools::run_demoforge(argc, argv, nullptr);
}
