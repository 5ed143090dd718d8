#include "check/races/collision.h"

#include "report/finding.h"

enum {
    SLOT_BITS = 8,
};

static const char *const space_names[] = {[GLOBAL] = "global", [SHARED] = "shared"};

static struct finding finding_at(const struct access *access, uint64_t lane,
                                 const struct site *site)
{
    return (struct finding){.check = CHECK_RACES,
                            .site = site,
                            .has_address = true,
                            .space = access->space,
                            .address = access_address(access, lane)};
}

static void report_collision(const struct wave *wave, const struct access *access, uint64_t lane,
                             uint64_t other)
{
    struct site site = site_of(wave, access->pc, (int)lane),
                other_site = site_of(wave, access->pc, (int)other);
    struct finding finding = finding_at(access, lane, &site);
    finding.other_site = &other_site;
    finding.other_role = "also written";
    finding.cure = "give each thread its own element, let only one write, or use an atomic";
    report_finding(
        &finding,
        "race: two threads of a wave write different values to the same %u bytes of %s memory",
        access->bytes, space_names[access->space]);
}

void report_lost_update(const struct wave *wave, const struct access *access, int lane)
{
    struct site site = site_of(wave, access->pc, lane);
    struct finding finding = finding_at(access, (uint64_t)lane, &site);
    finding.cure = "use an atomic such as atomicAdd, or let only one thread do it";
    report_finding(
        &finding,
        "race: several threads of a wave read and then change the same %u bytes of %s memory, so only one of their updates counts",
        access->bytes, space_names[access->space]);
}

/* Most stores go up from lane to lane, and then none can collide. */
VECTORISED static bool ascends(const struct access *access, unsigned lanes)
{
    uint32_t falls = 0;
    for (unsigned lane = 1; lane < lanes; lane++)
        falls |= access->low[lane] <= access->low[lane - 1];
    return !falls;
}

static bool store_the_same(const struct access *access, uint64_t a, uint64_t b)
{
    uint32_t differences = 0;
    for (unsigned word = 0; word < howmany(access->bytes, 4); word++)
        differences |= access->data[word * MAX_LANES + a] ^ access->data[word * MAX_LANES + b];
    return bit_field(differences, 0, 8 * MIN(access->bytes, 4)) == 0;
}

int check_colliding_lanes(const struct wave *wave, const struct access *access)
{
    unsigned used_lanes = 64 - (unsigned)__builtin_clzll(access->lanes);
    if (!(access->lanes & (access->lanes - 1)) || ascends(access, used_lanes))
        return -1;

    uint8_t lane_in[1 << SLOT_BITS] = {0}; /* a hash table of lanes, each plus one */
    int agreeing = -1;
    FOR_LANES_IN (access->lanes, lane) {
        uint8_t slot = (uint8_t)(access->low[lane] * 0x9e3779b1U >> (32 - SLOT_BITS));
        while (lane_in[slot] &&
               access_address(access, lane_in[slot] - 1U) != access_address(access, lane))
            slot++;
        if (!lane_in[slot]) {
            lane_in[slot] = (uint8_t)(lane + 1);
        } else if (store_the_same(access, lane, lane_in[slot] - 1U)) {
            agreeing = (int)lane;
        } else {
            report_collision(wave, access, lane, lane_in[slot] - 1U);
            return -1;
        }
    }
    return agreeing;
}
