#include "demoforge/carry/engine_math.h"

#include <dlfcn.h>
#include <link.h>
#include <mujoco/mujoco.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <span>
#include <string_view>

#include "demoforge/core/error.h"
#include "demoforge/core/portable_math.h"

namespace demoforge::carry {
namespace {

double portable_sin(double radians) {
  return portable::sincos(radians).sine;
}

void portable_sincos(double radians, double* sine, double* cosine) {
  const portable::SineCosine both = portable::sincos(radians);
  *sine = both.sine;
  *cosine = both.cosine;
}

// Contacts ask for little else than these two exponents.
double portable_pow(double base, double exponent) {
  if (exponent == 1) return base;
  return exponent == 2 ? base * base : portable::pow(base, exponent);
}

struct Library {
  uintptr_t base = 0;
  std::map<Elf64_Sxword, uintptr_t> dynamic;  // the values of its dynamic section, by tag
  uintptr_t sealed_end = 0;                   // of the pages that the loader made read-only
};

uintptr_t page_of(uintptr_t address) {
  return address - address % getpagesize();
}

int describe_if_mujoco(dl_phdr_info* info, size_t /*size*/, void* result) {
  Dl_info own{};  // by address, since a Python process may hold another MuJoCo too
  dladdr(reinterpret_cast<void*>(&mj_step), &own);
  if (std::string_view(info->dlpi_name) != own.dli_fname) return 0;
  Library library{info->dlpi_addr};
  for (const Elf64_Phdr& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const uintptr_t start = library.base + segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO) library.sealed_end = page_of(start + segment.p_memsz);
    if (segment.p_type != PT_DYNAMIC) continue;
    for (auto* entry = reinterpret_cast<const Elf64_Dyn*>(start); entry->d_tag != DT_NULL;
         ++entry) {
      library.dynamic[entry->d_tag] = entry->d_un.d_val;
    }
  }
  *static_cast<Library*>(result) = library;
  return 1;
}

void redirect(const Library& library, uintptr_t slot, void* function) {
  const auto protect = [&](int access) {
    if (slot >= library.sealed_end) return;
    if (mprotect(reinterpret_cast<void*>(page_of(slot)), getpagesize(), access) != 0) {
      throw Error("MuJoCo's import table cannot be changed");
    }
  };
  protect(PROT_READ | PROT_WRITE);
  *reinterpret_cast<void**>(slot) = function;
  protect(PROT_READ);
}

}  // namespace

void make_engine_math_portable() {
  const std::map<std::string_view, void*> replacements = {
      {"sin", reinterpret_cast<void*>(portable_sin)},
      {"sincos", reinterpret_cast<void*>(portable_sincos)},
      {"pow", reinterpret_cast<void*>(portable_pow)}};
  Library library;
  if (dl_iterate_phdr(describe_if_mujoco, &library) == 0) {
    throw Error("MuJoCo is not linked as a shared library");
  }
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(library.dynamic.at(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(library.dynamic.at(DT_STRTAB));
  const std::span imports(reinterpret_cast<const Elf64_Rela*>(library.dynamic.at(DT_JMPREL)),
                          library.dynamic.at(DT_PLTRELSZ) / sizeof(Elf64_Rela));
  for (const Elf64_Rela& entry : imports) {
    const auto found = replacements.find(names + symbols[ELF64_R_SYM(entry.r_info)].st_name);
    if (found != replacements.end())
      redirect(library, library.base + entry.r_offset, found->second);
  }
}

}  // namespace demoforge::carry
