// resources.toml
#include "tables/rows.hpp"

namespace fray::content {

void read_resources(const Field& file, Loading& loading) {
  for (const Field& field : declare_rows(file, loading.resources, kMaxCostlyRows)) {
    const Record row{field, {"formerly", "max", "regen"}};

    loading.rules.resources.add({.key = field.key(),
                                 .formerly = read_formerly(row["formerly"], field.key(), loading.resources),
                                 .max = row["max"].require().reference(loading.attributes).value_or(kMaxHealth),
                                 .regen = row["regen"].reference(loading.attributes)});
  }
}

}  // namespace fray::content
