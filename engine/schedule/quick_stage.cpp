#include "schedule/quick_stage.hpp"

#include "schedule/join.hpp"
#include "schedule/positions.hpp"

namespace takt::detail {
namespace {

bool fill(Batch& batch, const SystemPlan& system, WorldData& world) {
    Join join{batch, nullptr};
    std::size_t i = 0;
    for (const ColumnPlan& column : system.columns) {
        const Slot slot = world.slot_of(*column.type, tag_of(Role::component));
        const Page* page = slot == no_slot ? nullptr : world.store(slot).column.page(0);
        if (page != nullptr && column.in_place) {
            page = &world.write(slot).column.write_page(0);
        }
        join.require(page);
        batch.pages[i] = page;
        batch.next[i] = batch.rows[i] = rows_of(page);
        batch.positions[i] = Positions::at_slots();  // A first page is never sparse.
        ++i;
    }
    return join.finish();
}

}  // namespace

bool run_quickly(Transaction& transaction, const Moment& moment, Reporter& reporter) {
    if (transaction.staged().store(living_slot).column.page_count() > 1 ||
        !transaction.staged().disabled.empty() || reporter.timed()) {
        return false;
    }
    WorldData& world = transaction.edit();
    const Rule& nobody = moment.plan->rules[host_id];
    Context unused{transaction.storage(), {&moment, &nobody, &nobody}};
    Batch batch;
    batch.generations = world.store(generation_slot).column.page(0);
    for (const SystemPlan& system : moment.stage->systems) {
        const Rule& rule = *system.rule;
        if (rule.run_batch == nullptr) {
            continue;
        }
        if (fill(batch, system, world)) {
            rule.run_batch(rule.callable.get(), batch, unused);
            reporter.turn(rule, Code::none);
        } else {
            reporter.turn(rule, Code::no_match);
            reporter.skipped(rule, Code::no_match);
        }
    }
    return true;
}

}  // namespace takt::detail
