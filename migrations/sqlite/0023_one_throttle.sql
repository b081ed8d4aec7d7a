-- Hiring requests are counted in `throttle`, like every other limit on a window of time.
DROP TABLE request_window;
