//! The workspace, as the host reads and writes it.

use std::fs;
use std::io::ErrorKind;
use std::time::Duration;

use noexec_jail::{Jail, Job, Workspace, Workspaces};

use crate::{jail, jail_with, policy, printed, python, shell};

jailed! {
    fn files_last_between_runs_and_both_sides_can_change_them() {
        let jail = jail_with(|policy| policy.caps.disk = 1 << 20);
        jail.write_file("a/b.txt", b"one\n").unwrap();
        printed(shell(&jail, "echo two >> a/b.txt; ln -s a/b.txt link"));
        assert_eq!(jail.workspace().read("/work/link", 8).unwrap(), b"one\ntwo\n");
        let listed = jail.workspace().list("").unwrap();
        assert_eq!(listed.iter().map(|entry| (&*entry.name, entry.kind)).collect::<Vec<_>>(), [("a", "folder"), ("link", "link")]);
        assert_eq!(jail.workspace().read("link", 7).unwrap_err().kind(), ErrorKind::FileTooLarge);
        assert_eq!(jail.write_file("large", &vec![0; 1 << 20]).unwrap_err().kind(), ErrorKind::StorageFull);
    }

    fn no_path_leads_out() {
        let (jail, outside) = (jail(), tempfile::tempdir().unwrap());
        let (secret, name) = (outside.path().join("secret"), outside.path().file_name().unwrap().to_str().unwrap());
        fs::write(&secret, "secret").unwrap();
        printed(shell(&jail, &format!("ln -s {secret:?} file; ln -s ../{name} folder; mkfifo pipe")));
        for path in ["file", "folder/secret", &format!("../{name}/secret"), secret.to_str().unwrap(), "/work/../etc/passwd"] {
            assert_eq!(jail.workspace().read(path, 99).unwrap_err().kind(), ErrorKind::PermissionDenied, "{path}");
            assert!(jail.write_file(path, b"x").is_err(), "{path}");
        }
        assert!(jail.workspace().list("folder").is_err() && jail.write_file("folder/new/a", b"").is_err());
        assert!(jail.workspace().read("pipe", 9).is_err() && jail.write_file("pipe", b"x").is_err());
        printed(shell(&jail, "true"));
        drop(jail);
        assert_eq!((fs::read_to_string(secret).unwrap(), fs::read_dir(&outside).unwrap().count()), ("secret".into(), 1));
    }

    fn nothing_in_proc_can_be_written() {
        assert_eq!(printed(shell(&jail(), "(exec 5<>/proc/1/mem) 2>/dev/null || echo refused")), "refused\n");
    }

    fn a_path_that_hides_where_it_leads_is_refused() {
        let (jail, outside) = (jail(), tempfile::tempdir().unwrap());
        fs::create_dir_all(outside.path().join("b/c")).unwrap();
        std::os::unix::fs::symlink("b/c", outside.path().join("link")).unwrap();
        let mut dotted = policy();
        dotted.read.push(outside.path().join("link/.."));
        assert!(Jail::new(Workspace::temporary().unwrap(), dotted).is_err_and(|error| error.to_string().contains("link")));
        printed(shell(&jail, &format!("ln -s {:?} planted", outside.path())));
        let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(&outside).unwrap()) == 0;
        assert_eq!(Workspace::open(&jail.workspace().path().join("planted")).is_err(), is_root);
        assert!(Workspace::open("".as_ref()).is_err());
    }

    fn a_temporary_workspace_goes_whatever_is_in_it() {
        let jail = jail();
        printed(python(&jail, "import os\ntop = os.getcwd()\nfor _ in range(5000): os.mkdir('d'); os.chdir('d')\nopen('f', 'w'); os.chmod('.', 0o500); os.chmod(top + '/d', 0)"));
        let path = jail.workspace().path().to_owned();
        drop(jail);
        assert!(!path.exists());
    }

    fn conversations_are_apart_and_idle_ones_expire() {
        let root = tempfile::tempdir().unwrap();
        let workspaces = Workspaces::open(root.path()).unwrap();
        let ids = ["", ".", "..", "../a", "a", "A", "a/", "--bind", "a\0", &"é".repeat(9999)];
        let jails = ids.map(|id| Jail::new(workspaces.get(id.as_bytes()).unwrap(), policy()).unwrap());
        for jail in &jails {
            assert_eq!(jail.workspace().path().parent(), Some(&*root.path().canonicalize().unwrap()));
            assert_eq!(printed(shell(jail, &format!("ls; touch mine; ! ls {:?}", root.path()))), "");
        }
        assert_eq!(workspaces.get(b"a").unwrap().list(".").unwrap().len(), 1);
        fs::create_dir(root.path().join("unrelated")).unwrap();
        assert_eq!(workspaces.expire(Duration::from_secs(3600)).unwrap(), 0);
        let while_in_use = || workspaces.expire(Duration::ZERO).unwrap() < ids.len();
        assert!(jails[0].run(Job::shell("sleep 99"), &while_in_use).is_err());
        assert_eq!([&jails[0], &jails[1]].map(|jail| printed(shell(jail, "ls"))), ["mine\n", ""]);
        assert!(root.path().join("unrelated").exists());
    }
}
