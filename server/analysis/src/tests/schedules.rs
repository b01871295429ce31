use agentsmap_protocol::Code;

use super::fixture::Fixture;

fn check_schedule(schedule: &str, zone: &str, is_valid: bool) {
    let fixture = Fixture::new(&format!(
        "//- app/jobs/sweep.ts
         export default {{ name: 'sweep', schedule: '{schedule}', tz: '{zone}', handler() {{}} }};"
    ));
    let findings = fixture.db.report().diagnostics();
    let fault = findings.iter().find(|finding| finding.code == Code::BadSchedule);
    assert_eq!(fault.is_none(), is_valid, "{schedule} in {zone}: {fault:?}");
}

#[test]
fn schedules_that_bun_runs_pass() {
    for schedule in [
        "*/5 1-3,7 * * *",
        "@daily",
        "0 0 * May MON-Friday",
        "0 0 29 2 *",
        "0 0 31 * *",
        "0 0 30 2 7",
        "5/15 * * * *",
    ] {
        check_schedule(schedule, "UTC", true);
    }
}

#[test]
fn schedules_that_never_run_are_reported() {
    for schedule in [
        "",
        "* * * * * *",
        "60 * * * *",
        "*/0 * * * *",
        "0 0 L * *",
        "0 0 30 2 *",
        "0 0 0 * *",
        "@reboot",
        "0 0 * * mon-sun",
        "0\u{a0}0 * * *",
        "mon * * * *",
    ] {
        check_schedule(schedule, "UTC", false);
    }
}

#[test]
fn a_zone_is_a_name_or_an_offset() {
    for zone in ["Europe/Paris", "asia/calcutta", "+05:30", "-0800", "+01"] {
        check_schedule("@daily", zone, true);
    }
    for zone in ["Europe/Pariss", "", "+24:00", "+01:60", "+1:0", "+01::00"] {
        check_schedule("@daily", zone, false);
    }
}
