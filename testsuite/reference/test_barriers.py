"""Barriers as CUDA runs them, before and from sm_70."""

import unittest

from harness import BOTH_SCHEDULES, InterpreterTest

CELL = "[%out+508]"


class Barriers(InterpreterTest):
    def always_gives(self, body, expected, block):
        for target in BOTH_SCHEDULES:
            self.gives(body, expected, block=block, target=target)

    def test_exited_threads_are_excused(self):
        body = f"""setp.ge.u32 %p, %t, 40; @%p exit; setp.eq.u32 %p, %t, 39; @%p st.u32 {CELL}, 6;
            bar.sync 0; ld.u32 %v, {CELL};"""
        self.always_gives(body, [6] * 40 + [0] * 56, "96")

    def test_a_store_on_the_way_out_is_seen(self):
        for test, layout in (
            ("@%p bra LEAVE;", "{stay} bra DONE; LEAVE: {leave} DONE:"),
            ("@!%p bra STAY;", "{leave} STAY: {stay}"),
        ):
            code = layout.format(stay=f"bar.sync 0; ld.u32 %v, {CELL};", leave=f"st.u32 {CELL}, 6; exit;")
            self.always_gives(f"setp.eq.u32 %p, %t, 63; {test} {code}", [6] * 63, "64")

    def test_different_instructions_meet(self):
        produce, consume = f"st.u32 {CELL}, 4; bar.sync 0;", f"bar.sync 0; ld.u32 %v, {CELL};"
        for first, second, expected in ((produce, consume, (0, 4)), (consume, produce, (4, 0))):
            body = f"setp.ge.u32 %p, %t, 32; @%p bra SECOND; {first} bra DONE; SECOND: {second} DONE:"
            self.always_gives(body, [expected[t // 32] for t in range(64)], "64")

    def test_uneven_trip_counts(self):
        # Warp w takes part in rounds 0 to w, and each round adds the number of threads that do.
        body = f"""shr.u32 %a, %t, 5;
            AGAIN: red.add.u32 {CELL}, 1; bar.sync 0; ld.u32 %v, {CELL}; bar.sync 0;
            sub.s32 %a, %a, 1; setp.ge.s32 %p, %a, 0; @%p bra AGAIN;"""
        self.always_gives(body, [96] * 32 + [160] * 32 + [192] * 32, "96")

    def test_the_two_paths_of_a_warp(self):
        body = f"""setp.ge.u32 %p, %t, 16; @%p bra HIGH; bar.sync 0; ld.u32 %v, {CELL}; bra DONE;
            HIGH: st.u32 {CELL}, 3; bar.sync 0; DONE:"""
        self.gives(body, [3] * 16, target=70)
        self.gives(body, [0] * 16, target=60)

    def test_one_lane_stands_for_an_old_warp(self):
        body = f"""setp.eq.u32 %p, %t, 63; @%p st.u32 {CELL}, 2;
            and.b32 %a, %t, 31; setp.eq.u32 %p, %a, 0; @%p bar.sync 0; ld.u32 %v, {CELL};"""
        self.gives(body, [2] * 64, block="64", target=60)

    def test_producer_and_consumer(self):
        # The third warp takes no part.
        body = f"""mov.u32 %a, 1; setp.ge.u32 %p, %t, 64; @%p bra DONE;
            setp.ge.u32 %p, %t, 32; @%p bra PRODUCE;
            CONSUME: bar.sync 1, 64; ld.u32 %b, {CELL}; mad.lo.u32 %v, %v, 10, %b; bar.arrive 2, 64;
            add.u32 %a, %a, 1; setp.le.u32 %p, %a, 4; @%p bra CONSUME; bra DONE;
            PRODUCE: st.u32 {CELL}, %a; bar.arrive 1, 64; bar.sync 2, 64;
            add.u32 %a, %a, 1; setp.le.u32 %p, %a, 4; @%p bra PRODUCE;
            DONE: bar.sync 0;"""
        self.always_gives(body, [1234] * 32 + [0] * 64, "96")

    def test_reductions(self):
        test = "setp.ge.u32 %p, %t, 70; @%p exit; setp.lt.u32 %p, %t, {};"
        self.always_gives(test.format(45) + "bar.red.popc.u32 %v, 0, !%p;", [25] * 70, "100")
        for operation, limit, expected in (("and", 70, 1), ("and", 69, 0), ("or", 1, 1), ("or", 0, 0)):
            body = test.format(limit) + f"bar.red.{operation}.pred %q, 3, %p; selp.u32 %v, 1, 0, %q;"
            self.always_gives(body, [expected] * 70, "100")


if __name__ == "__main__":
    unittest.main()
