package cl

// An OpenOption configures a context: one from [Open], [Device.Open], [NewContext] or their kin.
type OpenOption func(*contextConfig)

type contextConfig struct {
	profiling  bool
	budget     int64
	cacheDir   string
	cacheBytes int64
	properties []ContextProperty
	onError    func(string)
	err        error
}

// WithProfiling makes every queue of the context time its commands, for [Event.Duration] and
// [Context.StartTimeline].
func WithProfiling() OpenOption { return func(c *contextConfig) { c.profiling = true } }

// WithBudget limits the context's device memory, pooled memory included. Without it the limit is
// the devices' memory.
func WithBudget(bytes int64) OpenOption {
	return func(c *contextConfig) {
		if c.budget = bytes; bytes <= 0 {
			c.err = refuse(ErrInvalidValue, "the budget of %d bytes is not positive", bytes)
		}
	}
}

// WithCache keeps the programs of [Context.Build] and [Context.BuildFS] in a folder, which
// processes may share and which is trimmed to maxBytes. Whoever can write to the folder can run
// code on the device.
func WithCache(dir string, maxBytes int64) OpenOption {
	return func(c *contextConfig) {
		if c.cacheDir, c.cacheBytes = dir, maxBytes; dir == "" || maxBytes <= 0 {
			c.err = refuse(ErrInvalidValue, "the cache needs a folder and a positive size; got %q and %d", dir, maxBytes)
		}
	}
}

// WithProperties passes properties to the driver, such as those of an OpenGL context.
func WithProperties(properties ...ContextProperty) OpenOption {
	return func(c *contextConfig) { c.properties = append(c.properties, properties...) }
}

// WithErrorHandler has the driver's error messages passed to handle, each on a new goroutine.
// If handle refers to the context, only Release frees the context.
func WithErrorHandler(handle func(message string)) OpenOption {
	return func(c *contextConfig) { c.onError = handle }
}

func configure(opts []OpenOption) (config contextConfig) {
	for _, opt := range opts {
		if opt != nil {
			opt(&config)
		}
	}
	return config
}

// Open opens the device that [FindDevice] picks for "": the best one, unless CLGO_DEVICE names
// another.
func Open(opts ...OpenOption) (*CommandQueue, error) {
	d, err := FindDevice("")
	if err != nil {
		return nil, err
	}
	return d.Open(opts...)
}

// Open makes a context for the device, and an in-order queue in it. Releasing the queue releases
// the context.
func (d *Device) Open(opts ...OpenOption) (*CommandQueue, error) {
	c, err := newContext([]*Device{d}, configure(opts))
	if err != nil {
		return nil, wrap("open", err)
	}
	q, err := c.newQueue(d, 0, 0, c.counters)
	if err != nil {
		c.Release()
		return nil, wrap("open", err)
	}
	q.ownsContext = true
	return q, nil
}
