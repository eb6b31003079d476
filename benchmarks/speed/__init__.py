"""Every job through every interface, timed beside PySceneDetect and beside decoding keyframes alone."""
