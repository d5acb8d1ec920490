-- Hold F9 to dictate, on Hyprland 0.55 or later. Add to hyprland.lua, and run:
--   yazses config set hotkey.backend none
hl.bind("F9", hl.dsp.exec_cmd("yazses record start"))
hl.bind("F9", hl.dsp.exec_cmd("yazses record stop"), { release = true })
hl.bind("SHIFT + F9", hl.dsp.exec_cmd("yazses record cancel"))

-- Not needed under uwsm, which starts graphical-session.target and with it the service.
hl.on("hyprland.start", function()
    hl.exec_cmd("yazses start")
end)
