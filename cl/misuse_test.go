package cl_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

// objects returns one live object of each type that has methods.
func objects(t *testing.T) []any {
	q := check.Own(cl.Open())(t)
	c := q.Context()
	k, b := check.Kernel(t, q, `kernel void k(global float *x, float a) {}`), check.Buffer[float32](t, q, 1)
	all := []any{
		q.Device().Platform(), q.Device(), k, k.Program(), b, check.Own(c.CreateEmptyBuffer(0, 64))(t),
		check.Own(c.CreateImageSimple(0, 2, 2, rgba8.ChannelOrder, rgba8.ChannelDataType, nil))(t),
		check.Own(c.CreateSampler(false, cl.AddressingNone, cl.FilterNearest))(t),
		check.Own(q.EnqueueMarkerWithWaitList(nil))(t), check.Own(cl.NewPinned[int32](c, 1))(t),
		new(cl.MappedMemObject), new(cl.Mapped[int32]),
	}
	if svm, err := cl.NewSVM[int32](c, 1); err == nil {
		all = append(all, check.Own(svm, nil)(t))
	}
	return append(all, q, c)
}

// callAll calls every method, with arguments from pick. It returns the errors by method.
func callAll(t *testing.T, receiver reflect.Value, pick func(reflect.Type) reflect.Value) map[string]error {
	results := map[string]error{}
	for i := range receiver.NumMethod() {
		method, name := receiver.Method(i), receiver.Type().Method(i).Name
		if name == "Release" || name == "EnqueueFree" {
			continue
		}
		args := make([]reflect.Value, method.Type().NumIn())
		for i := range args {
			args[i] = pick(method.Type().In(i))
		}
		func() {
			defer func() {
				if r := recover(); r != nil {
					t.Errorf("%v.%s%v panics: %v", receiver.Type(), name, args, r)
				}
			}()
			call := method.Call
			if method.Type().IsVariadic() {
				call = method.CallSlice
			}
			if out := call(args); len(out) > 0 && out[len(out)-1].Type() == reflect.TypeFor[error]() {
				results[name], _ = out[len(out)-1].Interface().(error)
			}
		}()
	}
	return results
}

func TestNilZeroAndReleasedObjectsGiveErrors(t *testing.T) {
	live := objects(t)
	fromLive := func(wanted reflect.Type) reflect.Value {
		for _, object := range live {
			if reflect.TypeOf(object) == wanted {
				return reflect.ValueOf(object)
			}
		}
		return reflect.Zero(wanted)
	}
	for _, object := range objects(t) {
		v := reflect.ValueOf(object)
		dead := []reflect.Value{reflect.Zero(v.Type()), reflect.New(v.Type().Elem())}
		if _, ok := object.(*cl.Device); !ok && v.MethodByName("Release").IsValid() {
			dead = append(dead, v)
		}
		for _, receiver := range dead {
			if r, ok := receiver.Interface().(interface{ Release() }); ok {
				r.Release()
				r.Release()
			}
			for _, pick := range []func(reflect.Type) reflect.Value{reflect.Zero, fromLive} {
				for name, err := range callAll(t, receiver, pick) {
					// These have nothing to do, or take nil for the first platform.
					if err == nil && name != "Unmap" && name != "SetArgs" && name != "GetDevices" {
						t.Errorf("%v.%s succeeds", v.Type(), name)
					}
				}
			}
		}
	}
}

func TestNoArgumentsCrashALiveObject(t *testing.T) {
	driver.SkipUnder(t, driver.QEMU, "the speed for this test")
	random := rand.New(rand.NewPCG(1, 2))
	var live []any
	var pick func(reflect.Type) reflect.Value
	pick = func(wanted reflect.Type) reflect.Value {
		v := reflect.New(wanted).Elem()
		numbers := []int64{0, 0, 1, 1, 1, 2, 4, 4, 16, -1, 1<<32 + 1, 1 << 40, math.MaxInt64, math.MinInt64}
		switch kind := wanted.Kind(); {
		case wanted == reflect.TypeFor[[][]byte](), wanted == reflect.TypeFor[[]cl.Property](): // trusted
		case v.CanInt():
			v.SetInt(numbers[random.IntN(len(numbers))])
		case v.CanUint():
			v.SetUint(uint64(numbers[random.IntN(len(numbers))]))
		case kind == reflect.Bool:
			v.SetBool(random.IntN(2) == 0)
		case kind == reflect.Slice || kind == reflect.Array:
			if n := random.IntN(4); kind == reflect.Slice {
				v = reflect.MakeSlice(wanted, n, n)
			}
			for i := range v.Len() {
				v.Index(i).Set(pick(wanted.Elem()))
			}
		case kind == reflect.Struct:
			for i := range v.NumField() {
				if v.Field(i).CanSet() {
					v.Field(i).Set(pick(wanted.Field(i).Type))
				}
			}
		case kind == reflect.Pointer || kind == reflect.Interface:
			for _, object := range live {
				if reflect.TypeOf(object).AssignableTo(wanted) && random.IntN(4) > 0 {
					v.Set(reflect.ValueOf(object))
				}
			}
		}
		return v
	}
	live = objects(t)
	succeeded := 0
	for range 150 {
		for _, object := range live {
			switch object.(type) {
			case *cl.Platform, *cl.Device, *cl.Program: // each call would make a context, or compile
				continue
			}
			for _, err := range callAll(t, reflect.ValueOf(object), func(wanted reflect.Type) reflect.Value { return pick(wanted) }) {
				if err == nil {
					succeeded++
				}
			}
		}
	}
	check.Equal(t, succeeded > 1000, true)
}
