#include "runtime/options.h"

#include "base/settings.h"
#include "impl.h"
#include "runtime/context.h"

static SystemOptions of_process;

void options_reset(void)
{
    of_process = (SystemOptions){0};
}

static SystemOptions *options_for(Call *call, aclSysParamOpt opt, bool of_context)
{
    if ((unsigned)opt >= SYSTEM_OPTIONS) {
        call_refuse(call, ACL_ERROR_INVALID_PARAM, "opt is %d, but must be from 0 to %d", (int)opt, SYSTEM_OPTIONS - 1);
        return NULL;
    }
    Context *context = of_context ? context_require(call) : NULL;
    return context != NULL ? &context->options : of_context ? NULL : &of_process;
}

// Results here are always deterministic, so the options are only stored.
static aclError set_option(Call *call, aclSysParamOpt opt, int64_t value, bool of_context)
{
    SystemOptions *options = options_for(call, opt, of_context);
    if (options != NULL) {
        options->values[opt] = value;
        options->given[opt] = true;
    }
    return call->status;
}

static aclError get_option(Call *call, aclSysParamOpt opt, int64_t *value, bool of_context)
{
    const SystemOptions *options = CALL_REQUIRE(call, value) ? options_for(call, opt, of_context) : NULL;
    if (options != NULL && of_context && !options->given[opt]) {
        return call_fail(call, ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "the option has not been set in this context");
    }
    if (options != NULL) {
        *value = options->values[opt];
    }
    return call->status;
}

aclError impl_aclrtCtxSetSysParamOpt(Call *call, aclSysParamOpt opt, int64_t value)
{
    return set_option(call, opt, value, true);
}

aclError impl_aclrtCtxGetSysParamOpt(Call *call, aclSysParamOpt opt, int64_t *value)
{
    return get_option(call, opt, value, true);
}

aclError impl_aclrtSetSysParamOpt(Call *call, aclSysParamOpt opt, int64_t value)
{
    return set_option(call, opt, value, false);
}

aclError impl_aclrtGetSysParamOpt(Call *call, aclSysParamOpt opt, int64_t *value)
{
    return get_option(call, opt, value, false);
}

static uint32_t hardware_cores(aclrtDevResLimitType type)
{
    return (uint32_t)(type == ACL_RT_DEV_RES_CUBE_CORE ? settings()->soc->cube_cores : settings()->soc->vector_cores);
}

static Device *open_device(Call *call, int32_t id, aclrtDevResLimitType type)
{
    if ((unsigned)type >= CORE_KINDS) {
        call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "type is %d, which is no aclrtDevResLimitType", (int)type);
        return NULL;
    }
    Device *device = device_resolve(call, "deviceId", id, ACL_ERROR_RT_INVALID_DEVICEID);
    if (device != NULL && device->contexts == 0) {
        call_refuse(call, ACL_ERROR_RT_DEV_SETUP_ERROR, "device %d is not open; call aclrtSetDevice first", id);
        return NULL;
    }
    return device;
}

aclError impl_aclrtSetDeviceResLimit(Call *call, int32_t deviceId, aclrtDevResLimitType type, uint32_t value)
{
    Device *device = open_device(call, deviceId, type);
    if (device != NULL && value > hardware_cores(type)) {
        return call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "value is %u, but %s has %u such cores", value,
                           settings()->soc->name, hardware_cores(type));
    }
    if (device != NULL) {
        device->core_limits[type] = value;
    }
    return call->status;
}

aclError impl_aclrtGetDeviceResLimit(Call *call, int32_t deviceId, aclrtDevResLimitType type, uint32_t *value)
{
    const Device *device = CALL_REQUIRE(call, value) ? open_device(call, deviceId, type) : NULL;
    if (device != NULL) {
        *value = device->core_limits[type] != 0 ? device->core_limits[type] : hardware_cores(type);
    }
    return call->status;
}

aclError impl_aclrtResetDeviceResLimit(Call *call, int32_t deviceId)
{
    Device *device = open_device(call, deviceId, ACL_RT_DEV_RES_CUBE_CORE);
    for (int kind = 0; device != NULL && kind < CORE_KINDS; kind++) {
        device->core_limits[kind] = 0;
    }
    return call->status;
}

aclError impl_aclrtGetResInCurrentThread(Call *call, aclrtDevResLimitType type, uint32_t *value)
{
    const Context *context = CALL_REQUIRE(call, value) ? context_require(call) : NULL;
    return context != NULL ? impl_aclrtGetDeviceResLimit(call, context->device->id, type, value) : call->status;
}

aclError impl_aclrtSetDeviceSatMode(Call *call, aclrtFloatOverflowMode mode)
{
    if (mode == ACL_RT_OVERFLOW_MODE_SATURATION) {
        return call_refuse(call, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the simulator's operators do not saturate");
    }
    if (mode != ACL_RT_OVERFLOW_MODE_INFNAN) {
        return call_refuse(call, ACL_ERROR_RT_PARAM_INVALID, "mode is %d, but must be SATURATION or INFNAN", (int)mode);
    }
    return ACL_SUCCESS;
}

aclError impl_aclrtGetDeviceSatMode(Call *call, aclrtFloatOverflowMode *mode)
{
    if (CALL_REQUIRE(call, mode)) {
        *mode = ACL_RT_OVERFLOW_MODE_INFNAN;
    }
    return call->status;
}
