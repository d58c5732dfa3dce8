"""Votes, shuffles, matches, reductions and the special registers of a warp."""

import unittest

from harness import BOTH_SCHEDULES, InterpreterTest

ALL = 0xFFFFFFFF


class Votes(InterpreterTest):
    def test_modes(self):
        # The three warps vote yes, mixed and no. The last has six lanes.
        for mode, answers in (("all", (1, 0, 0)), ("any", (1, 1, 0)), ("uni", (1, 0, 1))):
            expected = [answers[t // 32] for t in range(70)]
            for spelling, mask, target in ((f"vote.sync.{mode}", ", -1", 70), (f"vote.{mode}", "", 60)):
                body = f"setp.ge.u32 %p, %t, 40; {spelling}.pred %q, !%p{mask}; selp.u32 %v, 1, 0, %q;"
                self.gives(body, expected, block="10,7", target=target)

    def test_ballot_of_the_active_lanes(self):
        body = "setp.lt.u32 %p, %t, 6; setp.gt.u32 %q, %t, 1; @%q vote.ballot.b32 %v, %p;"
        self.gives(body, [0, 0] + [0x3C] * 30, target=60)

    def test_two_masks_in_one_instruction(self):
        body = """setp.lt.u32 %p, %t, 16; selp.b32 %a, 0xffff, 0xffff0000, %p;
            and.b32 %b, %t, 1; setp.ne.u32 %q, %b, 0; vote.sync.ballot.b32 %v, %q, %a;"""
        self.gives(body, [0xAAAA] * 16 + [0xAAAA0000] * 16)

    def test_exited_lanes_are_excused(self):
        body = """setp.ge.u32 %p, %t, 5; @%p bra LEAVE; setp.ge.u32 %q, %t, 0;
            vote.sync.ballot.b32 %v, %q, -1; bra DONE; LEAVE: mov.u32 %v, 7; DONE:"""
        self.gives(f"{body} setp.eq.u32 %p, %v, 7; @%p exit;", [31] * 5 + [0] * 27)


class Shuffles(InterpreterTest):
    def test_modes_in_segments_of_eight(self):
        for mode, limits, sources, in_range in (
            ("up", 0x1800, [0, 1, 2, 0, 1, 2, 3, 4], "00011111"),
            ("down", 0x181F, [3, 4, 5, 6, 7, 5, 6, 7], "11111000"),
            ("bfly", 0x181F, [3, 2, 1, 0, 7, 6, 5, 4], "11111111"),
            ("idx", 0x181F, [3] * 8, "11111111"),
        ):
            body = (
                f"mov.u32 %v, %t; shfl.sync.{mode}.b32 %v|%p, %v, 3, {limits}, -1; @%p add.u32 %v, %v, 100;"
            )
            self.gives(body, [t // 8 * 8 + sources[t % 8] + 100 * int(in_range[t % 8]) for t in range(32)])

    def test_between_two_paths(self):
        body = """setp.lt.u32 %p, %t, 16; @%p bra LOW;
            add.u32 %a, %t, 100; shfl.sync.bfly.b32 %v, %a, 16, 31, -1; bra DONE;
            LOW: shfl.sync.bfly.b32 %v, %t, 16, 31, -1; DONE:"""
        self.gives(body, [*range(116, 132), *range(16)])


class Others(InterpreterTest):
    def test_match(self):
        self.gives("rem.u32 %a, %t, 3; match.any.sync.b32 %v, %a, -1;", [0x49, 0x92, 0x24] * 2, block="8")
        body = "setp.eq.u32 %p, %t, 33; selp.b64 %x, 0x100000000, 0, %p; match.all.sync.b64 %v|%q, %x, -1;"
        self.gives(f"{body} @!%q add.u32 %v, %v, 5;", [ALL] * 32 + [5] * 4, block="36")

    def test_redux(self):
        for operation, expected in (
            ("add.s32", 12),
            ("min.s32", ALL - 1),
            ("max.s32", 5),
            ("min.u32", 0),
            ("max.u32", ALL),
            ("xor.b32", 0),
            ("or.b32", ALL),
        ):
            self.gives(f"sub.s32 %a, %t, 2; redux.sync.{operation} %v, %a, 0xff;", [expected] * 8, block="8")

    def test_warp_barrier_orders_two_paths(self):
        body = """setp.eq.u32 %p, %t, 0; @%p bra WRITE;
            bar.warp.sync -1; ld.u32 %v, [%out+256]; bra DONE;
            WRITE: st.u32 [%out+256], 8; bar.warp.sync -1; DONE: activemask.b32 %a; sub.u32 %v, %v, %a;"""
        for target in BOTH_SCHEDULES:
            self.gives(body, [1] + [9] * 31, target=target)

    def test_special_registers(self):
        for name, expected in (
            ("laneid", lambda t: t % 32),
            ("warpid", lambda t: t // 32),
            ("lanemask_eq", lambda t: 2 ** (t % 32)),
            ("lanemask_lt", lambda t: 2 ** (t % 32) - 1),
            ("lanemask_le", lambda t: 2 ** (t % 32 + 1) - 1),
            ("lanemask_ge", lambda t: 2**32 - 2 ** (t % 32)),
            ("lanemask_gt", lambda t: 2**32 - 2 ** (t % 32 + 1)),
        ):
            self.gives(f"mov.u32 %v, %{name};", [expected(t) for t in range(45)], block="9,5")

    def test_a_loop_that_waits_for_the_clock_ends(self):
        body = "AGAIN: mov.u32 %a, %clock; setp.lt.u32 %p, %a, 10000000; @%p bra AGAIN; mov.u32 %v, 1;"
        self.gives(body, [1], block="1")


if __name__ == "__main__":
    unittest.main()
