"""ebbd against a real Slurm, with hosts started by the program adapter."""

import time

import slurm_hosts
from harness import DaemonTest, program
from slurm_hosts import hosts, slurm


def submit(seconds: int, *flags: str) -> str:
    name = f"--job-name=sleep{seconds}"
    return slurm("sbatch", "--parsable", "-o/dev/null", name, *flags, f"--wrap=sleep {seconds}")


def states(jobs: list[str]) -> list[str]:
    """Each job's state, then how often it was requeued."""
    columns = "--Format=State: ,RestartCnt:"
    return slurm("squeue", "-h", "--array", "-tall", columns, "-j", ",".join(jobs)).splitlines()


class Slurm(DaemonTest):
    def prepare(self, max_hosts: int, host_type: str) -> None:
        self.addCleanup(slurm_hosts.shut_down)
        self.assertEqual(hosts(), {})
        self.configure(
            f'max_hosts = {max_hosts}\nlabels = ["ci"]\nboot_time = "5s"\ntarget_wait = "30s"',
            host_type=f'name = "{host_type}"\ncpus = 2\nmemory = "1000MiB"',
            cloud=program(slurm_hosts.__file__),
            scheduler='kind = "slurm"',
            interval="1s",
        )

    def have_finished(self, jobs: list[str]) -> bool:
        """Fails at once if any was killed or requeued."""
        now = set(states(jobs))
        if not now <= {"PENDING 0", "RUNNING 0", "COMPLETING 0", "COMPLETED 0"}:
            self.fail(f"{now}\n{self.text('log')}{(slurm_hosts.RIG / 'slurmctld.log').read_text()}")
        return now == {"COMPLETED 0"}

    def test_a_burst_grows_the_fleet_from_zero_and_back_across_a_crash(self) -> None:
        self.prepare(4, "static")
        daemon = self.start()
        self.wait_for_ticks()
        self.assertEqual(hosts(), {})

        began = time.monotonic()
        jobs = [submit(seconds) for seconds in (4, 8, 12) * 8]
        jobs += [submit(6, "--array=1-4"), submit(5, "--exclusive"), submit(5, "--nodes=2")]
        self.wait_until(lambda: {"RUNNING 0", "COMPLETED 0"} <= set(states(jobs)), 120)
        daemon.kill()
        daemon.wait()
        at_crash, peak = states(jobs), len(hosts())
        self.assertIn("PENDING 0", at_crash)
        self.assertEqual(peak, 4)

        slurm("scontrol", "reconfigure")
        daemon = self.start()
        self.wait_until(lambda: self.have_finished(jobs), 300)
        self.assertEqual(len(states(jobs)), 30)
        finished = time.monotonic()
        self.assertGreater(self.metric("ebb_jobs_estimated_total"), 0)
        self.wait_until(lambda: not hosts(), 600)
        emptied = time.monotonic()
        self.wait_for_ticks(5)
        self.stop(daemon)
        self.assertEqual(hosts(), {})
        self.assertEqual(slurm_hosts.incidents(), [])
        self.assertEqual(len(self.decisions("terminate")), 4)

        launched = sum(len(each["outcome"]["hosts"]) for each in self.decisions("launch"))
        print(
            f"\n  30 jobs finished in {finished - began:.0f} s on {launched} hosts; ebbd was killed"
            f" with {at_crash.count('RUNNING 0')} running and {at_crash.count('PENDING 0')} pending"
            f"; the fleet was empty {emptied - finished:.0f} s later"
        )

    def test_a_dynamic_node_comes_and_goes_with_its_host(self) -> None:
        self.prepare(1, "dynamic")
        held, job = submit(1, "--hold"), submit(3)
        self.addCleanup(slurm, "scancel", held)
        self.start()
        self.wait_until(lambda: self.have_finished([job]), 120)
        (name,) = hosts()
        self.assertIn(name, slurm("sinfo", "--Node", "--format=%N"))
        self.wait_until(lambda: name not in slurm("sinfo", "--Node", "--format=%N"), 600)
        self.assertEqual(hosts(), {})
        self.assertEqual(slurm_hosts.incidents(), [])
