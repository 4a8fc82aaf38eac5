#include "core/machine/swiotlb/pool_list.h"
#include "tests/support/suite.h"

#include <rapidcheck.h>

#include <algorithm>
#include <set>

namespace bouncescope {

class PoolTest : public QObject {
    Q_OBJECT
    static SlotRun runOf(Pool& pool, const Need& need, CpuId cpu = 0) {
        return std::get<Grant>(pool.allocate(need, cpu)).run;
    }
    static Refusal refusalOf(Pool& pool, const Need& need) {
        return std::get<Refusal>(pool.allocate(need, 0));
    }
    static Need slotsNeed(SlotCount count) { return {Address{0x100000}, slotSize * count}; }

    static Need arbitraryNeed() {
        const auto largest = *rc::gen::element<std::uint64_t>(100, 9'000, 300'000);
        return {Address{*rc::gen::arbitrary<std::uint32_t>()},
                Bytes{*rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, largest))},
                *rc::gen::element(0U, 0U, 0x1ffU, 0xfffU, 0xffffU),
                *rc::gen::element(0U, 0U, 0xfffU, 0x3fffU)};
    }

private slots:
    void invariantsHoldUnderAnyCalls() {
        QVERIFY(rc::check([] {
            const Geometry geometry{segmentSlots * *rc::gen::element(1U, 2U, 3U, 8U),
                                    *rc::gen::element(1U, 2U, 8U),
                                    Address{smallestPage.count() * *rc::gen::inRange(0U, 64U)}};
            Pool pool(geometry, *rc::gen::element(stridedSearch, alignedSearch));
            std::vector<SlotRun> held;
            std::set<SlotIndex> taken;
            for (int call = 0; call < 200; ++call) {
                if (!held.empty() && *rc::gen::element(true, false, false)) {
                    std::swap(held[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, held.size()))],
                              held.back());
                    pool.release(held.back());
                    taken.erase(taken.lower_bound(held.back().first), taken.lower_bound(held.back().end()));
                    held.pop_back();
                } else if (const auto answer = pool.allocate(arbitraryNeed(), *rc::gen::arbitrary<CpuId>());
                           answer.index() == 0) {
                    const SlotRun run = held.emplace_back(std::get<Grant>(answer).run);
                    RC_ASSERT(run.first / segmentSlots == (run.end() - 1) / segmentSlots);
                    RC_ASSERT(run.end() <= geometry.slotCount);
                    for (SlotIndex slot = run.first; slot < run.end(); ++slot) {
                        RC_ASSERT(taken.insert(slot).second);
                    }
                }
                RC_ASSERT(pool.used() == taken.size());
            }
            std::ranges::for_each(held, [&](SlotRun run) { pool.release(run); });
            RC_ASSERT(pool.used() == 0U);
            RC_ASSERT(pool.largestFreeRun() == segmentSlots);
            RC_ASSERT(
                std::ranges::all_of(pool.areas(), [](const AreaState& area) { return area.used == 0; }));
        }));
    }

    void aSearchEndsWhereTheKernelWouldSpin() {
        // Matching a 16 KiB offset steps over the first candidate on every lap.
        Pool pool({128, 1, {}}, stridedSearch);
        const Need need{Address{0x2800}, 4_KiB, 0x3fff};
        while (pool.allocate(need, 0).index() == 0) {
        }
        QCOMPARE(refusalOf(pool, need), Refusal::Fragmented);
    }

    void theThreeWaysToBeFullAreToldApart() {
        Pool pool({256, 1, {}}, alignedSearch);
        QCOMPARE(refusalOf(pool, {Address{}, largestMapping + 1_B}), Refusal::TooLarge);
        const SlotRun filler = runOf(pool, slotsNeed(64));
        runOf(pool, slotsNeed(2));
        const SlotRun second = runOf(pool, slotsNeed(64));
        runOf(pool, slotsNeed(2));
        QCOMPARE(refusalOf(pool, slotsNeed(128)), Refusal::Exhausted);
        pool.release(filler);
        pool.release(second);
        QCOMPARE(pool.largestFreeRun(), 64U);
        QCOMPARE(refusalOf(pool, slotsNeed(66)), Refusal::Fragmented);
    }

    void anOffsetCanMakeAWholeSegmentTooSmall() {
        Pool pool({1024, 1, {}}, alignedSearch);
        QCOMPARE(refusalOf(pool, {Address{0x10800}, largestMapping, 0xfff}), Refusal::TooLarge);
        QCOMPARE(runOf(pool, {Address{0x10fff}, largestMappingFor(0xfff), 0xfff}).length, 127U);
    }

    void anAlignedRunStartsWithPadding() {
        Pool pool({128, 1, {}}, alignedSearch);
        runOf(pool, slotsNeed(1));
        const auto grant = std::get<Grant>(pool.allocate({Address{0x10900}, 100_B, 0xfff, 0xfff}, 0));
        QCOMPARE(grant.run, (SlotRun{2, 2}));
        QCOMPARE(grant.dataSlot(), 3U);
    }

    void aFullAreaSendsTheSearchToTheNext() {
        Pool pool({512, 4, {}}, alignedSearch);
        QCOMPARE(runOf(pool, slotsNeed(128), 7).first, 384U);
        QCOMPARE(runOf(pool, slotsNeed(1), 7).first, 0U);
        QCOMPARE(pool.takeFrom(3, pool.planFor(slotsNeed(1))).examined, 0U);
    }

    void addedPoolsAreSearchedNewestFirst() {
        PoolList pools({{4096, 1, {}}, alignedSearch}, {Address{} + 63_MiB, Address{} + 75_MiB});
        QVERIFY(pools.grow() && pools.grow());
        QVERIFY2(!pools.grow(), "the room holds only two aligned blocks");
        QCOMPARE(pools.slotCount(), 4096U + 2 * 2048);
        const auto [pool, grant] = std::get<PoolGrant>(pools.allocate(slotsNeed(1), 0));
        QCOMPARE(pool, 2);
        QCOMPARE(grant.run.first, 4096U + 2048);
        QCOMPARE(pools.addressOf(pool, grant.run.first), Address{} + 68_MiB);
        pools.release(pool, grant.run);
        QCOMPARE(pools.at(pool).used(), 0U);
    }
};

BOUNCESCOPE_SUITE(PoolTest)

} // namespace bouncescope

#include "pool_test.moc"
