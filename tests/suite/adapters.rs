//! Opening one of several adapters, and checking it against the CPU.

use windrule::self_check::{self, Verdict};
use windrule::{Backend, Device, Error};

use crate::support::{gpus, if_wanted, never_closed, open_own};

#[test]
fn each_listed_adapter_opens_and_no_other() {
    for &backend in Backend::ALL {
        let adapters = match backend {
            Backend::Cpu => backend.adapters().unwrap(),
            _ => match if_wanted(backend, "a test of adapters", || backend.adapters()) {
                Some(adapters) => adapters,
                None => continue,
            },
        };
        for (index, adapter) in adapters.iter().enumerate() {
            assert_eq!(never_closed(Device::open_adapter(backend, index).unwrap()).info(), adapter);
        }
        let count = adapters.len();
        let reason = format!("it has no adapter {count}; its last is {}", count - 1);
        let error = Device::open_adapter(backend, count).unwrap_err();
        assert_eq!(error, Error::Unavailable { backend, reason });
    }
}

#[test]
fn every_gpu_passes_the_self_check() {
    for device in gpus() {
        let report = self_check::run(device);
        assert!(report.passed(), "{report}");
        assert!(report.outcomes().iter().all(|it| it.verdict != Verdict::Skipped), "{report}");
    }
}

#[test]
fn a_lost_device_fails_every_check() {
    let open = || open_own(Backend::Wgpu);
    let Some(device) = if_wanted(Backend::Wgpu, "checking a lost device", open) else { return };
    device.as_wgpu().unwrap().0.destroy();
    let report = self_check::run(&device);
    assert!(!report.passed());
    assert_eq!(report.to_string().matches("FAILED").count(), report.outcomes().len(), "{report}");
}

#[cfg(feature = "cli")]
mod command {
    use crate::cli::Desk;
    use crate::support::wgpus;

    #[test]
    fn the_check_names_the_version_the_device_and_each_job() {
        let output = Desk::new().expect("devices --check --backend cpu", 0, "--adapter 0");
        let report = String::from_utf8(output.stdout).unwrap();
        for part in [env!("CARGO_PKG_VERSION"), "cpu: CPU", "ok      integer scan", "charts"] {
            assert!(report.contains(part), "{report}");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_check_fails_with_no_gpu_to_check() {
        let desk = Desk::new();
        let mut command = desk.command("devices --check");
        command.env("CUDA_VISIBLE_DEVICES", "").env("WGPU_BACKEND", "metal");
        command.env_remove("OCL_ICD_FILENAMES").env("OCL_ICD_VENDORS", desk.path());
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains("no GPU to check"));
    }

    #[test]
    fn every_verb_takes_the_adapter_that_it_is_given() {
        let desk = Desk::new();
        std::fs::write(desk.path().join("t.csv"), "x,y\n1,2\n").unwrap();
        desk.expect("render good.svg -o a.png --backend cpu --adapter 0", 0, "");
        for verb in [
            "devices",
            "devices --check",
            "render good.svg -o b.png",
            "bench good.svg",
            "image a.png --invert -o b.png",
            "mesh --grid 1x1 --info",
            "plot t.csv -o b.png",
        ] {
            desk.expect(&format!("{verb} --backend cpu --adapter 1"), 1, "it has no adapter 1");
            if wgpus().next().is_some() {
                desk.expect(&format!("{verb} --adapter 99"), 1, "wgpu back end is unavailable");
            }
        }
    }
}
