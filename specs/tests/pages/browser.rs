//! Headless Chromium, driven over its DevTools pipe, so that keys and clicks are real ones.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Long enough for a cold start on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Chromium reads descriptor 3 and writes 4. A shell can arrange that without `unsafe`.
const LAUNCH: &str = r#"
    [ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
    exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null
"#;

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    /// The notifications since the page was opened.
    events: Vec<Value>,
    tab: Option<Value>,
    folder: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh", "--headless", "--remote-debugging-pipe"])
            .args([
                "--disable-gpu",
                "--window-size=1280,800",
                "--no-proxy-server",
            ])
            // A page that comes back from this cache has no load to wait for.
            .arg("--disable-features=BackForwardCache")
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .arg(format!("--user-data-dir={}", folder.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(folder.path().join("stderr")).unwrap())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let output = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut all = output.split(0).map_while(Result::ok);
            all.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap()))
        });
        let mut browser = Self {
            process,
            messages,
            events: Vec::new(),
            tab: None,
            folder,
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let wanted = json!({ "targetId": target["targetId"], "flatten": true });
        browser.tab = Some(browser.call("Target.attachToTarget", wanted)["sessionId"].take());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Opens the page from a file, as a user would.
    pub fn open(&mut self, page: &str) {
        let path = self.folder.path().join("page.html");
        std::fs::write(&path, page).unwrap();
        self.visit(&format!("file://{}", path.display()));
    }

    pub fn visit(&mut self, url: &str) {
        self.leave(|it| drop(it.call("Page.navigate", json!({ "url": url }))));
    }

    /// Waits until the script gives something true, while one page may be replacing another.
    pub fn wait_until(&mut self, script: &str) {
        let (start, request) = (
            Instant::now(),
            json!({ "expression": format!("!!({script})") }),
        );
        while self.reply("Runtime.evaluate", request.clone())["result"]["result"]["value"] != true {
            assert!(start.elapsed() < PATIENCE, "never true: {script}");
            std::thread::sleep(Duration::from_millis(500));
        }
    }

    pub fn resize(&mut self, width: u32) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Does something that leads to another page, and waits for that to load.
    pub fn leave(&mut self, action: impl FnOnce(&mut Self)) {
        self.events.clear();
        action(self);
        while self.count("Page.loadEventFired") == 0 {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": key }),
            );
        }
    }

    pub fn click(&mut self, selector: &str) {
        let rect = self.evaluate(&format!(
            "document.querySelector({selector:?}).getBoundingClientRect().toJSON()"
        ));
        let [x, y] = ["x", "y"].map(|axis| rect[axis].as_f64().unwrap() + 8.0);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({ "expression": script, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of each element that matches and is visible.
    pub fn visible(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({selector:?})]");
        let script = format!("{all}.filter(it => it.checkVisibility()).map(it => it.textContent)");
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// The page asked for nothing but itself, threw nothing, and did nothing that was refused.
    #[track_caller]
    pub fn assert_is_quiet(&self) {
        let kinds = [
            "Network.requestWillBeSent",
            "Runtime.exceptionThrown",
            "Log.entryAdded",
        ];
        assert_eq!(
            kinds.map(|it| self.count(it)),
            [1, 0, 0],
            "{:?}",
            self.events
        );
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.reply(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn reply(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let message = self.receive();
            if !message["id"].is_null() {
                return message;
            }
            self.events.push(message);
        }
    }

    fn send(&mut self, method: &str, params: Value) {
        // Each call is answered before the next is made, so one id serves for all.
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if let Some(tab) = &self.tab {
            request["sessionId"] = tab.clone();
        }
        // If Chromium is gone, `receive` says why.
        let input = self.process.stdin.as_mut().unwrap();
        let _ = input.write_all(format!("{request}\0").as_bytes());
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| {
            let said = std::fs::read_to_string(self.folder.path().join("stderr")).unwrap();
            panic!("no answer from `chromium`; is it installed?\n{said}")
        })
    }

    fn count(&self, method: &str) -> usize {
        self.events
            .iter()
            .filter(|it| it["method"] == method)
            .count()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to close, it ends its own child processes, and then its pipe.
        self.tab = None;
        self.send("Browser.close", json!({}));
        while self.messages.recv_timeout(Duration::from_secs(5)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
